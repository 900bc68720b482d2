	.file	1 "maze.c"
	.section .mdebug.abi32
	.previous
	.nan	legacy
	.module	fp=xx
	.module	nooddspreg
	.module	arch=mips32r2
	.abicalls
	.text
	.align	2
	.globl	add
	.set	nomips16
	.set	nomicromips
	.ent	add
	.type	add, @function
add:
	.frame	$sp,0,$31		# vars= 0, regs= 0/0, args= 0, gp= 0
	.mask	0x00000000,0
	.fmask	0x00000000,0
	.set	noreorder
	.set	nomacro
	lw	$3,16($sp)
	move	$2,$4
	sw	$5,4($sp)
	addu	$5,$5,$7
	sw	$6,8($sp)
	addu	$6,$6,$3
	sw	$7,12($sp)
	sw	$5,0($4)
	jr	$31
	sw	$6,4($4)

	.set	macro
	.set	reorder
	.end	add
	.size	add, .-add
	.align	2
	.globl	is_open
	.set	nomips16
	.set	nomicromips
	.ent	is_open
	.type	is_open, @function
is_open:
	.frame	$sp,0,$31		# vars= 0, regs= 0/0, args= 0, gp= 0
	.mask	0x00000000,0
	.fmask	0x00000000,0
	.set	noreorder
	.cpload	$25
	.set	nomacro
	sltu	$2,$4,24
	sw	$4,0($sp)
	beq	$2,$0,$L5
	sw	$5,4($sp)

	sltu	$2,$5,24
	beq	$2,$0,$L6
	sll	$3,$4,1

	lw	$2,%got(grid)($28)
	addu	$3,$3,$4
	sll	$3,$3,3
	addu	$2,$2,$3
	addu	$2,$2,$5
	lb	$2,0($2)
	xori	$2,$2,0x2e
	jr	$31
	sltu	$2,$2,1

$L5:
	jr	$31
	move	$2,$0

$L6:
	jr	$31
	move	$2,$0

	.set	macro
	.set	reorder
	.end	is_open
	.size	is_open, .-is_open
	.section	.rodata.str1.4,"aMS",@progbits,1
	.align	2
$LC0:
	.ascii	"....#..\000"
	.text
	.align	2
	.globl	scatter
	.set	nomips16
	.set	nomicromips
	.ent	scatter
	.type	scatter, @function
scatter:
	.frame	$sp,0,$31		# vars= 0, regs= 0/0, args= 0, gp= 0
	.mask	0x00000000,0
	.fmask	0x00000000,0
	.set	noreorder
	.cpload	$25
	.set	nomacro
	lw	$12,%got(seed)($28)
	li	$9,366739456			# 0x15dc0000
	lw	$11,%got(grid)($28)
	li	$7,-1840709632			# 0xffffffff92490000
	lw	$8,%got($LC0)($28)
	addiu	$9,$9,8919
	li	$10,1499			# 0x5db
	lw	$2,0($12)
	addiu	$6,$11,24
	addiu	$8,$8,%lo($LC0)
	addiu	$11,$11,600
	addiu	$7,$7,9363
	addiu	$5,$6,-24
$L9:
	sll	$3,$2,2
	addiu	$5,$5,1
	addu	$3,$3,$2
	sll	$3,$3,2
	addu	$3,$3,$2
	addiu	$3,$3,5
	mult	$3,$9
	sra	$4,$3,31
	mfhi	$2
	sra	$2,$2,7
	subu	$2,$2,$4
	mul	$4,$2,$10
	subu	$2,$3,$4
	mult	$2,$7
	sra	$4,$2,31
	mfhi	$3
	addu	$3,$3,$2
	sra	$3,$3,2
	subu	$3,$3,$4
	sll	$4,$3,3
	subu	$3,$4,$3
	subu	$3,$2,$3
	addu	$3,$8,$3
	lbu	$3,0($3)
	bne	$6,$5,$L9
	sb	$3,-1($5)

	addiu	$6,$6,24
	bne	$6,$11,$L9
	addiu	$5,$6,-24

	jr	$31
	sw	$2,0($12)

	.set	macro
	.set	reorder
	.end	scatter
	.size	scatter, .-scatter
	.align	2
	.globl	farthest
	.set	nomips16
	.set	nomicromips
	.ent	farthest
	.type	farthest, @function
farthest:
	.frame	$sp,8,$31		# vars= 0, regs= 1/0, args= 0, gp= 0
	.mask	0x00010000,-4
	.fmask	0x00000000,0
	.set	noreorder
	.cpload	$25
	.set	nomacro
	sll	$2,$4,1
	lw	$15,%got(grid)($28)
	lw	$13,%got(queue)($28)
	addiu	$sp,$sp,-8
	addu	$2,$2,$4
	lw	$10,%got(moves)($28)
	li	$3,111			# 0x6f
	sll	$2,$2,3
	sw	$16,4($sp)
	move	$11,$0
	sw	$4,8($sp)
	addu	$2,$15,$2
	sw	$5,12($sp)
	li	$7,1			# 0x1
	sw	$4,0($13)
	addu	$2,$2,$5
	sw	$5,4($13)
	move	$14,$0
	sw	$0,8($13)
	addiu	$10,$10,32
	li	$24,46			# 0x2e
	sb	$3,0($2)
	li	$25,111			# 0x6f
	move	$8,$13
$L16:
	lw	$9,0($8)
	addiu	$14,$14,1
	lw	$12,4($8)
	addiu	$11,$11,1
	lw	$5,%got(moves)($28)
$L14:
	lw	$4,0($5)
	addu	$4,$9,$4
	sll	$2,$4,1
	sltu	$3,$4,24
	beq	$3,$0,$L13
	addu	$2,$2,$4

	lw	$6,4($5)
	sll	$3,$7,1
	sll	$2,$2,3
	addu	$3,$3,$7
	addu	$6,$12,$6
	addu	$2,$15,$2
	sll	$3,$3,2
	sltu	$16,$6,24
	addu	$3,$13,$3
	beq	$16,$0,$L13
	addu	$2,$2,$6

	lb	$16,0($2)
	bne	$16,$24,$L13
	nop

	addiu	$7,$7,1
	sb	$25,0($2)
	sw	$4,0($3)
	sw	$6,4($3)
	sw	$11,8($3)
$L13:
	addiu	$5,$5,8
	bne	$5,$10,$L14
	nop

	slt	$2,$14,$7
	beq	$2,$0,$L15
	addiu	$8,$8,12

	b	$L16
	lw	$11,8($8)

$L15:
	addiu	$7,$7,-1
	lw	$16,4($sp)
	sll	$2,$7,1
	addu	$2,$2,$7
	sll	$2,$2,2
	addu	$13,$13,$2
	lw	$2,8($13)
	jr	$31
	addiu	$sp,$sp,8

	.set	macro
	.set	reorder
	.end	farthest
	.size	farthest, .-farthest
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
	.frame	$sp,80,$31		# vars= 16, regs= 9/0, args= 16, gp= 8
	.mask	0x80ff0000,-4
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
	sw	$23,72($sp)
	sw	$22,68($sp)
	sw	$21,64($sp)
	sw	$20,60($sp)
	sw	$19,56($sp)
	sw	$18,52($sp)
	sw	$17,48($sp)
	.reloc	1f,R_MIPS_JALR,scanf
1:	jalr	$25
	sw	$16,44($sp)

	lw	$2,32($sp)
	blez	$2,$L22
	lw	$28,16($sp)

	li	$18,-1431699456			# 0xffffffffaaaa0000
	lw	$22,%got(scatter)($28)
	li	$17,1757937664			# 0x68c80000
	lw	$21,%got(farthest)($28)
	move	$23,$0
	move	$16,$0
	li	$20,12			# 0xc
	li	$19,10007			# 0x2717
	ori	$18,$18,0xaaab
	ori	$17,$17,0xc4ad
$L21:
	multu	$23,$18
	sw	$20,28($sp)
	move	$25,$22
	mfhi	$3
	srl	$3,$3,4
	sll	$2,$3,1
	addu	$2,$2,$3
	sll	$2,$2,3
	subu	$2,$23,$2
	addiu	$23,$23,1
	.reloc	1f,R_MIPS_JALR,scatter
1:	jalr	$25
	sw	$2,24($sp)

	move	$25,$21
	lw	$4,24($sp)
	.reloc	1f,R_MIPS_JALR,farthest
1:	jalr	$25
	lw	$5,28($sp)

	addu	$2,$2,$16
	lw	$3,32($sp)
	lw	$28,16($sp)
	mult	$2,$17
	sra	$4,$2,31
	slt	$3,$23,$3
	mfhi	$16
	sra	$16,$16,12
	subu	$16,$16,$4
	mul	$4,$16,$19
	bne	$3,$0,$L21
	subu	$16,$2,$4

$L20:
	lw	$4,%got($LC2)($28)
	move	$5,$16
	lw	$25,%call16(printf)($28)
	.reloc	1f,R_MIPS_JALR,printf
1:	jalr	$25
	addiu	$4,$4,%lo($LC2)

	move	$2,$0
	lw	$31,76($sp)
	lw	$23,72($sp)
	lw	$22,68($sp)
	lw	$21,64($sp)
	lw	$20,60($sp)
	lw	$19,56($sp)
	lw	$18,52($sp)
	lw	$17,48($sp)
	lw	$16,44($sp)
	jr	$31
	addiu	$sp,$sp,80

$L22:
	b	$L20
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
	.word	3
	.globl	queue
	.section	.bss,"aw",@nobits
	.align	2
	.type	queue, @object
	.size	queue, 6912
queue:
	.space	6912
	.globl	grid
	.align	2
	.type	grid, @object
	.size	grid, 576
grid:
	.space	576
	.globl	moves
	.rdata
	.align	2
	.type	moves, @object
	.size	moves, 32
moves:
	.word	0
	.word	1
	.word	1
	.word	0
	.word	0
	.word	-1
	.word	-1
	.word	0
	.ident	"GCC: (Debian 12.2.0-14) 12.2.0"
	.section	.note.GNU-stack,"",@progbits
