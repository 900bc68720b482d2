	.file	1 "records.c"
	.section .mdebug.abi32
	.previous
	.nan	legacy
	.module	fp=xx
	.module	nooddspreg
	.module	arch=mips32r2
	.abicalls
	.text
	.align	2
	.globl	random_below
	.set	nomips16
	.set	nomicromips
	.ent	random_below
	.type	random_below, @function
random_below:
	.frame	$sp,0,$31		# vars= 0, regs= 0/0, args= 0, gp= 0
	.mask	0x00000000,0
	.fmask	0x00000000,0
	.set	noreorder
	.cpload	$25
	.set	nomacro
	lw	$6,%got(seed)($28)
	lw	$3,0($6)
	sll	$5,$3,3
	subu	$5,$5,$3
	sll	$5,$5,2
	addu	$5,$5,$3
	li	$3,498401280			# 0x1db50000
	addiu	$5,$5,11
	addiu	$3,$3,17409
	sra	$2,$5,31
	mult	$5,$3
	mfhi	$3
	sra	$3,$3,7
	subu	$2,$3,$2
	li	$3,1103			# 0x44f
	mul	$7,$2,$3
	subu	$2,$5,$7
	teq	$4,$0,7
	div	$0,$2,$4
	sw	$2,0($6)
	jr	$31
	mfhi	$2

	.set	macro
	.set	reorder
	.end	random_below
	.size	random_below, .-random_below
	.align	2
	.globl	compare
	.set	nomips16
	.set	nomicromips
	.ent	compare
	.type	compare, @function
compare:
	.frame	$sp,0,$31		# vars= 0, regs= 0/0, args= 0, gp= 0
	.mask	0x00000000,0
	.fmask	0x00000000,0
	.set	noreorder
	.set	nomacro
	lb	$2,0($4)
	bne	$2,$0,$L4
	nop

	b	$L5
	lb	$3,0($5)

$L6:
	lb	$2,0($4)
	beq	$2,$0,$L10
	nop

	move	$5,$6
$L4:
	lb	$3,0($5)
	addiu	$4,$4,1
	beq	$3,$2,$L6
	addiu	$6,$5,1

$L5:
	jr	$31
	subu	$2,$2,$3

$L10:
	lb	$3,1($5)
	jr	$31
	subu	$2,$2,$3

	.set	macro
	.set	reorder
	.end	compare
	.size	compare, .-compare
	.align	2
	.globl	hash
	.set	nomips16
	.set	nomicromips
	.ent	hash
	.type	hash, @function
hash:
	.frame	$sp,0,$31		# vars= 0, regs= 0/0, args= 0, gp= 0
	.mask	0x00000000,0
	.fmask	0x00000000,0
	.set	noreorder
	.set	nomacro
	lb	$5,0($4)
	beq	$5,$0,$L14
	move	$3,$0

$L13:
	sll	$2,$3,3
	addiu	$4,$4,1
	subu	$2,$2,$3
	addu	$2,$2,$5
	lb	$5,0($4)
	bne	$5,$0,$L13
	andi	$3,$2,0x3ff

	li	$2,-2078212096			# 0xffffffff84210000
	addiu	$2,$2,2115
	mult	$3,$2
	mfhi	$2
	addu	$2,$2,$3
	sra	$2,$2,4
	sll	$4,$2,5
	subu	$2,$4,$2
	jr	$31
	subu	$2,$3,$2

$L14:
	jr	$31
	move	$2,$0

	.set	macro
	.set	reorder
	.end	hash
	.size	hash, .-hash
	.section	.rodata.str1.4,"aMS",@progbits,1
	.align	2
$LC0:
	.ascii	"stack\000"
	.text
	.align	2
	.globl	make_text
	.set	nomips16
	.set	nomicromips
	.ent	make_text
	.type	make_text, @function
make_text:
	.frame	$sp,16,$31		# vars= 0, regs= 3/0, args= 0, gp= 0
	.mask	0x00070000,-4
	.fmask	0x00000000,0
	.set	noreorder
	.cpload	$25
	.set	nomacro
	addiu	$sp,$sp,-16
	lw	$9,%got($LC0)($28)
	li	$11,954400768			# 0x38e30000
	lw	$5,%got(text)($28)
	li	$6,498401280			# 0x1db50000
	sw	$17,8($sp)
	li	$13,1431633920			# 0x55550000
	lw	$17,%got(seed)($28)
	li	$8,1717960704			# 0x66660000
	li	$12,477167616			# 0x1c710000
	sw	$16,4($sp)
	ori	$11,$11,0x8e39
	sw	$18,12($sp)
	move	$10,$0
	lw	$2,0($17)
	addiu	$6,$6,17409
	li	$7,1103			# 0x44f
	addiu	$13,$13,21846
	li	$16,-2			# 0xfffffffffffffffe
	addiu	$9,$9,%lo($LC0)
	addiu	$8,$8,26215
	addiu	$25,$11,-1
	li	$24,32			# 0x20
	li	$15,10			# 0xa
	li	$14,200			# 0xc8
	ori	$12,$12,0xc71c
$L20:
	sll	$3,$2,3
	subu	$3,$3,$2
	sll	$3,$3,2
	addu	$3,$3,$2
	addiu	$3,$3,11
	mult	$3,$6
	sra	$4,$3,31
	mfhi	$2
	sra	$2,$2,7
	subu	$2,$2,$4
	mul	$4,$2,$7
	subu	$2,$3,$4
	mult	$2,$13
	sra	$3,$2,31
	mfhi	$4
	subu	$4,$4,$3
	sll	$3,$4,1
	addu	$4,$3,$4
	subu	$4,$2,$4
	beq	$4,$16,$L21
	addiu	$4,$4,2

	addu	$4,$5,$4
$L18:
	sll	$3,$2,3
	addiu	$5,$5,1
	subu	$3,$3,$2
	sll	$3,$3,2
	addu	$3,$3,$2
	addiu	$3,$3,11
	mult	$3,$6
	sra	$18,$3,31
	mfhi	$2
	sra	$2,$2,7
	subu	$2,$2,$18
	mul	$18,$2,$7
	subu	$2,$3,$18
	mult	$2,$8
	sra	$3,$2,31
	mfhi	$18
	sra	$18,$18,1
	subu	$18,$18,$3
	sll	$3,$18,2
	addu	$3,$3,$18
	subu	$3,$2,$3
	addu	$3,$9,$3
	lbu	$3,0($3)
	bne	$5,$4,$L18
	sb	$3,-1($5)

	mul	$5,$10,$11
	move	$18,$15
	addiu	$10,$10,1
	addu	$3,$5,$25
	addiu	$5,$4,1
	sltu	$3,$3,$12
	movz	$18,$24,$3
	bne	$10,$14,$L20
	sb	$18,0($4)

	sb	$0,1($4)
$L27:
	sw	$2,0($17)
	lw	$18,12($sp)
	lw	$17,8($sp)
	lw	$16,4($sp)
	jr	$31
	addiu	$sp,$sp,16

$L21:
	move	$4,$5
	mul	$5,$10,$11
	move	$18,$15
	addiu	$10,$10,1
	addu	$3,$5,$25
	addiu	$5,$4,1
	sltu	$3,$3,$12
	movz	$18,$24,$3
	bne	$10,$14,$L20
	sb	$18,0($4)

	b	$L27
	sb	$0,1($4)

	.set	macro
	.set	reorder
	.end	make_text
	.size	make_text, .-make_text
	.align	2
	.globl	count
	.set	nomips16
	.set	nomicromips
	.ent	count
	.type	count, @function
count:
	.frame	$sp,0,$31		# vars= 0, regs= 0/0, args= 0, gp= 0
	.mask	0x00000000,0
	.fmask	0x00000000,0
	.set	noreorder
	.cpload	$25
	.set	nomacro
	lb	$8,0($4)
	beq	$8,$0,$L42
	move	$3,$0

	move	$6,$4
	move	$5,$8
$L30:
	sll	$2,$3,3
	addiu	$6,$6,1
	subu	$2,$2,$3
	addu	$2,$2,$5
	lb	$5,0($6)
	bne	$5,$0,$L30
	andi	$3,$2,0x3ff

	li	$2,-2078212096			# 0xffffffff84210000
	lw	$5,%got(buckets)($28)
	addiu	$2,$2,2115
	mult	$3,$2
	mfhi	$2
	addu	$2,$2,$3
	sra	$2,$2,4
	sll	$6,$2,5
	subu	$2,$6,$2
	subu	$2,$3,$2
	sll	$2,$2,2
	addu	$6,$5,$2
$L29:
	addu	$5,$5,$2
	lw	$7,0($5)
	beq	$7,$0,$L32
	move	$3,$7

	lb	$2,0($7)
	move	$6,$8
	bne	$2,$0,$L33
	move	$5,$4

	b	$L34
	nop

$L35:
	lb	$2,0($3)
	addiu	$5,$5,1
	beq	$2,$0,$L34
	lb	$6,0($5)

$L33:
	beq	$2,$6,$L35
	addiu	$3,$3,1

$L36:
	lw	$2,12($7)
	beq	$2,$0,$L52
	move	$3,$2

	move	$7,$2
	lb	$2,0($7)
	move	$6,$8
	bne	$2,$0,$L33
	move	$5,$4

$L34:
	bne	$6,$0,$L36
	nop

	lw	$2,8($7)
	addiu	$2,$2,1
	sw	$2,8($7)
$L53:
	jr	$31
	nop

$L52:
	addiu	$6,$7,12
$L32:
	lw	$7,%got(used)($28)
	lw	$5,0($7)
	slt	$2,$5,90
	beq	$2,$0,$L53
	lw	$9,%got(pool)($28)

	sll	$11,$5,4
	addu	$10,$9,$11
	beq	$8,$0,$L41
	sb	$8,0($10)

	addiu	$2,$11,1
	addiu	$4,$4,1
	addu	$2,$9,$2
$L40:
	lb	$3,0($4)
	addiu	$2,$2,1
	addiu	$4,$4,1
	bne	$3,$0,$L40
	sb	$3,-1($2)

$L41:
	lw	$2,%got(order)($28)
	sll	$3,$5,2
	addu	$9,$9,$11
	addiu	$5,$5,1
	addu	$2,$2,$3
	li	$3,1			# 0x1
	sw	$0,12($9)
	sw	$5,0($7)
	sw	$3,8($9)
	sw	$10,0($2)
	jr	$31
	sw	$10,0($6)

$L42:
	lw	$5,%got(buckets)($28)
	move	$2,$0
	b	$L29
	move	$6,$5

	.set	macro
	.set	reorder
	.end	count
	.size	count, .-count
	.align	2
	.globl	count_words
	.set	nomips16
	.set	nomicromips
	.ent	count_words
	.type	count_words, @function
count_words:
	.frame	$sp,48,$31		# vars= 8, regs= 4/0, args= 16, gp= 8
	.mask	0x80070000,-4
	.fmask	0x00000000,0
	.set	noreorder
	.cpload	$25
	.set	nomacro
	lb	$3,0($4)
	beq	$3,$0,$L72
	nop

	addiu	$sp,$sp,-48
	move	$5,$0
	.cprestore	16
	sw	$18,40($sp)
	sw	$17,36($sp)
	addiu	$17,$sp,24
	sw	$16,32($sp)
	move	$16,$4
	sw	$31,44($sp)
	b	$L60
	lw	$18,%got(count)($28)

$L70:
	sb	$3,0($4)
	addiu	$5,$5,1
	lb	$3,1($16)
	beq	$3,$0,$L69
	addiu	$16,$16,1

$L60:
	addiu	$2,$3,-97
	andi	$2,$2,0x00ff
	sltu	$2,$2,26
	bne	$2,$0,$L70
	addu	$4,$17,$5

	bne	$5,$0,$L58
	addu	$2,$17,$5

	move	$5,$0
$L71:
	lb	$3,1($16)
	bne	$3,$0,$L60
	addiu	$16,$16,1

$L69:
	lw	$31,44($sp)
	lw	$18,40($sp)
	lw	$17,36($sp)
	lw	$16,32($sp)
	jr	$31
	addiu	$sp,$sp,48

$L58:
	move	$4,$17
	move	$25,$18
	.reloc	1f,R_MIPS_JALR,count
1:	jalr	$25
	sb	$0,0($2)

	b	$L71
	move	$5,$0

$L72:
	jr	$31
	nop

	.set	macro
	.set	reorder
	.end	count_words
	.size	count_words, .-count_words
	.align	2
	.globl	comes_before
	.set	nomips16
	.set	nomicromips
	.ent	comes_before
	.type	comes_before, @function
comes_before:
	.frame	$sp,0,$31		# vars= 0, regs= 0/0, args= 0, gp= 0
	.mask	0x00000000,0
	.fmask	0x00000000,0
	.set	noreorder
	.set	nomacro
	lw	$2,8($4)
	lw	$3,8($5)
	beq	$2,$3,$L74
	slt	$2,$3,$2

	jr	$31
	nop

$L74:
	lb	$2,0($4)
	bne	$2,$0,$L76
	move	$3,$5

	b	$L77
	lb	$5,0($5)

$L78:
	lb	$2,0($4)
	beq	$2,$0,$L82
	nop

	move	$3,$6
$L76:
	lb	$5,0($3)
	addiu	$4,$4,1
	beq	$2,$5,$L78
	addiu	$6,$3,1

$L77:
	jr	$31
	slt	$2,$2,$5

$L82:
	lb	$5,1($3)
	jr	$31
	slt	$2,$2,$5

	.set	macro
	.set	reorder
	.end	comes_before
	.size	comes_before, .-comes_before
	.align	2
	.globl	sort
	.set	nomips16
	.set	nomicromips
	.ent	sort
	.type	sort, @function
sort:
	.frame	$sp,48,$31		# vars= 0, regs= 5/0, args= 16, gp= 8
	.mask	0x800f0000,-4
	.fmask	0x00000000,0
	.set	noreorder
	.cpload	$25
	.set	nomacro
	slt	$2,$5,2
	bne	$2,$0,$L109
	nop

	addiu	$sp,$sp,-48
	sw	$16,28($sp)
	li	$16,1073676288			# 0x3fff0000
	sw	$17,32($sp)
	ori	$16,$16,0xffff
	sw	$18,36($sp)
	addu	$2,$5,$16
	.cprestore	16
	sw	$31,44($sp)
	move	$18,$5
	sll	$2,$2,2
	sw	$19,40($sp)
	lw	$17,%got(sort)($28)
	addu	$2,$4,$2
	lw	$13,0($2)
$L95:
	addiu	$12,$18,-1
	move	$7,$0
	move	$5,$0
	b	$L93
	move	$9,$4

$L105:
	beq	$2,$0,$L89
	nop

$L87:
	sll	$2,$5,2
$L108:
	addiu	$5,$5,1
$L110:
	addu	$2,$4,$2
	lw	$3,0($2)
	sw	$11,0($2)
	sw	$3,0($9)
$L89:
	addiu	$7,$7,1
	beq	$7,$18,$L104
	addiu	$9,$9,4

$L93:
	beq	$7,$12,$L87
	lw	$11,0($9)

	lw	$2,8($11)
	lw	$3,8($13)
	bne	$2,$3,$L105
	slt	$2,$3,$2

	lb	$2,0($11)
	move	$3,$11
	bne	$2,$0,$L90
	move	$6,$13

	b	$L106
	lb	$8,0($13)

$L92:
	lb	$2,0($3)
	beq	$2,$0,$L107
	nop

	move	$6,$10
$L90:
	lb	$8,0($6)
	addiu	$3,$3,1
	beq	$8,$2,$L92
	addiu	$10,$6,1

	slt	$2,$2,$8
	bne	$2,$0,$L108
	sll	$2,$5,2

$L103:
	addiu	$7,$7,1
	bne	$7,$18,$L93
	addiu	$9,$9,4

$L104:
	sll	$19,$5,2
	subu	$18,$18,$5
	addiu	$5,$5,-1
	move	$25,$17
	.reloc	1f,R_MIPS_JALR,sort
1:	jalr	$25
	addu	$19,$4,$19

	slt	$2,$18,2
	bne	$2,$0,$L85
	addu	$2,$18,$16

	move	$4,$19
	sll	$2,$2,2
	addu	$19,$19,$2
	b	$L95
	lw	$13,0($19)

$L107:
	lb	$8,1($6)
	slt	$2,$2,$8
	beq	$2,$0,$L103
	sll	$2,$5,2

	b	$L110
	addiu	$5,$5,1

$L85:
	lw	$31,44($sp)
	lw	$19,40($sp)
	lw	$18,36($sp)
	lw	$17,32($sp)
	lw	$16,28($sp)
	jr	$31
	addiu	$sp,$sp,48

$L106:
	slt	$2,$2,$8
	beq	$2,$0,$L103
	sll	$2,$5,2

	b	$L110
	addiu	$5,$5,1

$L109:
	jr	$31
	nop

	.set	macro
	.set	reorder
	.end	sort
	.size	sort, .-sort
	.section	.rodata.str1.4
	.align	2
$LC1:
	.ascii	"%d\000"
	.align	2
$LC2:
	.ascii	"%d\012\000"
	.section	.text.startup,"ax",@progbits
	.align	2
	.globl	main
	.set	nomips16
	.set	nomicromips
	.ent	main
	.type	main, @function
main:
	.frame	$sp,80,$31		# vars= 16, regs= 10/0, args= 16, gp= 8
	.mask	0xc0ff0000,-4
	.fmask	0x00000000,0
	.set	noreorder
	.cpload	$25
	.set	nomacro
	lw	$4,%got($LC1)($28)
	addiu	$sp,$sp,-80
	lw	$25,%call16(scanf)($28)
	addiu	$5,$sp,32
	addiu	$4,$4,%lo($LC1)
	.cprestore	16
	sw	$31,76($sp)
	sw	$fp,72($sp)
	sw	$23,68($sp)
	sw	$22,64($sp)
	sw	$21,60($sp)
	sw	$20,56($sp)
	sw	$19,52($sp)
	sw	$18,48($sp)
	sw	$17,44($sp)
	.reloc	1f,R_MIPS_JALR,scanf
1:	jalr	$25
	sw	$16,40($sp)

	lw	$2,32($sp)
	lw	$28,16($sp)
	addiu	$3,$2,-1
	blez	$2,$L122
	sw	$3,32($sp)

	lw	$17,%got(used)($28)
	move	$16,$0
	lw	$22,%got(make_text)($28)
	addiu	$23,$sp,24
	lw	$21,%got(text)($28)
	lw	$20,%got(sort)($28)
	lw	$19,%got(buckets)($28)
	lw	$18,%got(count)($28)
$L121:
	lw	$25,%call16(memset)($28)
	li	$6,124			# 0x7c
	move	$5,$0
	sw	$0,0($17)
	.reloc	1f,R_MIPS_JALR,memset
1:	jalr	$25
	move	$4,$19

	move	$25,$22
	.reloc	1f,R_MIPS_JALR,make_text
1:	jalr	$25
	nop

	lb	$3,0($21)
	beq	$3,$0,$L113
	lw	$28,16($sp)

	lw	$fp,%got(text)($28)
	b	$L118
	move	$4,$0

$L130:
	sb	$3,0($5)
	addiu	$4,$4,1
	lb	$3,1($fp)
	beq	$3,$0,$L113
	addiu	$fp,$fp,1

$L118:
	addiu	$2,$3,-97
	andi	$2,$2,0x00ff
	sltu	$2,$2,26
	bne	$2,$0,$L130
	addu	$5,$23,$4

	bne	$4,$0,$L116
	addu	$2,$23,$4

	move	$4,$0
$L131:
	lb	$3,1($fp)
	bne	$3,$0,$L118
	addiu	$fp,$fp,1

$L113:
	lw	$fp,0($17)
	move	$25,$20
	lw	$4,%got(order)($28)
	.reloc	1f,R_MIPS_JALR,sort
1:	jalr	$25
	move	$5,$fp

	blez	$fp,$L119
	lw	$28,16($sp)

	lw	$3,%got(order)($28)
	sll	$6,$fp,2
	li	$7,-767033344			# 0xffffffffd2480000
	li	$8,9973			# 0x26f5
	addu	$6,$6,$3
	addiu	$7,$7,28757
$L120:
	lw	$4,0($3)
	sll	$2,$16,1
	addiu	$3,$3,4
	addu	$2,$2,$16
	lw	$5,8($4)
	lb	$4,1($4)
	addu	$2,$2,$5
	addu	$2,$2,$4
	mult	$2,$7
	sra	$4,$2,31
	mfhi	$16
	addu	$16,$16,$2
	sra	$16,$16,13
	subu	$16,$16,$4
	mul	$4,$16,$8
	bne	$6,$3,$L120
	subu	$16,$2,$4

$L119:
	lw	$2,32($sp)
	addiu	$3,$2,-1
	bgtz	$2,$L121
	sw	$3,32($sp)

$L112:
	lw	$4,%got($LC2)($28)
	move	$5,$16
	lw	$25,%call16(printf)($28)
	.reloc	1f,R_MIPS_JALR,printf
1:	jalr	$25
	addiu	$4,$4,%lo($LC2)

	move	$2,$0
	lw	$31,76($sp)
	lw	$fp,72($sp)
	lw	$23,68($sp)
	lw	$22,64($sp)
	lw	$21,60($sp)
	lw	$20,56($sp)
	lw	$19,52($sp)
	lw	$18,48($sp)
	lw	$17,44($sp)
	lw	$16,40($sp)
	jr	$31
	addiu	$sp,$sp,80

$L116:
	move	$4,$23
	move	$25,$18
	.reloc	1f,R_MIPS_JALR,count
1:	jalr	$25
	sb	$0,0($2)

	move	$4,$0
	b	$L131
	lw	$28,16($sp)

$L122:
	b	$L112
	move	$16,$0

	.set	macro
	.set	reorder
	.end	main
	.size	main, .-main
	.globl	seed
	.data
	.align	2
	.type	seed, @object
	.size	seed, 4
seed:
	.word	7
	.globl	used
	.section	.bss,"aw",@nobits
	.align	2
	.type	used, @object
	.size	used, 4
used:
	.space	4
	.globl	text
	.align	2
	.type	text, @object
	.size	text, 1200
text:
	.space	1200
	.globl	order
	.align	2
	.type	order, @object
	.size	order, 360
order:
	.space	360
	.globl	buckets
	.align	2
	.type	buckets, @object
	.size	buckets, 124
buckets:
	.space	124
	.globl	pool
	.align	2
	.type	pool, @object
	.size	pool, 1440
pool:
	.space	1440
	.ident	"GCC: (Debian 12.2.0-14) 12.2.0"
	.section	.note.GNU-stack,"",@progbits
