	.file	"records.c"
	.option nopic
	.attribute arch, "rv32i2p1_m2p0_f2p2_d2p2_zicsr2p0"
	.attribute unaligned_access, 0
	.attribute stack_align, 16
	.text
	.align	2
	.globl	random_below
	.type	random_below, @function
random_below:
	lui	a3,%hi(seed)
	lw	a4,%lo(seed)(a3)
	slli	a5,a4,3
	sub	a5,a5,a4
	slli	a5,a5,2
	add	a5,a5,a4
	addi	a5,a5,11
	li	a4,1103
	rem	a5,a5,a4
	rem	a0,a5,a0
	sw	a5,%lo(seed)(a3)
	ret
	.size	random_below, .-random_below
	.align	2
	.globl	compare
	.type	compare, @function
compare:
	lbu	a5,0(a0)
	bne	a5,zero,.L4
	j	.L9
.L6:
	lbu	a5,0(a0)
	beq	a5,zero,.L10
	mv	a1,a3
.L4:
	lbu	a4,0(a1)
	addi	a0,a0,1
	addi	a3,a1,1
	beq	a4,a5,.L6
.L5:
	sub	a0,a5,a4
	ret
.L10:
	lbu	a4,1(a1)
	sub	a0,a5,a4
	ret
.L9:
	lbu	a4,0(a1)
	j	.L5
	.size	compare, .-compare
	.align	2
	.globl	hash
	.type	hash, @function
hash:
	lbu	a3,0(a0)
	beq	a3,zero,.L14
	li	a4,0
.L13:
	slli	a5,a4,3
	sub	a5,a5,a4
	addi	a0,a0,1
	add	a5,a5,a3
	lbu	a3,0(a0)
	andi	a4,a5,1023
	bne	a3,zero,.L13
	li	a5,31
	rem	a0,a4,a5
	ret
.L14:
	li	a0,0
	ret
	.size	hash, .-hash
	.section	.rodata.str1.4,"aMS",@progbits,1
	.align	2
.LC0:
	.string	"stack"
	.text
	.align	2
	.globl	make_text
	.type	make_text, @function
make_text:
	lui	t0,%hi(seed)
	lw	a4,%lo(seed)(t0)
	lui	a3,%hi(.LANCHOR0)
	lui	a0,%hi(.LC0)
	li	a7,0
	addi	a3,a3,%lo(.LANCHOR0)
	li	a1,1103
	li	t6,3
	li	t5,-2
	addi	a0,a0,%lo(.LC0)
	li	a6,5
	li	t4,9
	li	t3,8
	li	t1,200
.L20:
	slli	a5,a4,3
	sub	a5,a5,a4
	slli	a5,a5,2
	add	a5,a5,a4
	addi	a5,a5,11
	rem	a4,a5,a1
	rem	a2,a4,t6
	beq	a2,t5,.L21
	addi	a2,a2,2
	add	a2,a3,a2
.L18:
	slli	a5,a4,3
	sub	a5,a5,a4
	slli	a5,a5,2
	add	a5,a5,a4
	addi	a5,a5,11
	rem	a4,a5,a1
	addi	a3,a3,1
	rem	a5,a4,a6
	add	a5,a0,a5
	lbu	a5,0(a5)
	sb	a5,-1(a3)
	bne	a3,a2,.L18
.L17:
	rem	a5,a7,t4
	li	a3,32
	bne	a5,t3,.L19
	li	a3,10
.L19:
	sb	a3,0(a2)
	addi	a7,a7,1
	addi	a3,a2,1
	bne	a7,t1,.L20
	sw	a4,%lo(seed)(t0)
	sb	zero,1(a2)
	ret
.L21:
	mv	a2,a3
	j	.L17
	.size	make_text, .-make_text
	.align	2
	.globl	count
	.type	count, @function
count:
	lbu	a6,0(a0)
	beq	a6,zero,.L39
	mv	a2,a0
	mv	a3,a6
	li	a4,0
.L27:
	slli	a5,a4,3
	sub	a5,a5,a4
	addi	a2,a2,1
	add	a5,a5,a3
	lbu	a3,0(a2)
	andi	a4,a5,1023
	bne	a3,zero,.L27
	li	a5,31
	rem	a5,a4,a5
	lui	a7,%hi(.LANCHOR0)
	addi	a7,a7,%lo(.LANCHOR0)
	addi	a4,a7,1200
	slli	a5,a5,2
	add	a4,a4,a5
.L26:
	add	a5,a7,a5
	lw	a1,1200(a5)
	beq	a1,zero,.L29
	lbu	a5,0(a1)
	mv	a3,a1
	mv	a2,a6
	mv	a4,a0
	bne	a5,zero,.L30
	j	.L31
.L32:
	lbu	a5,0(a3)
	lbu	a2,0(a4)
	beq	a5,zero,.L31
.L30:
	addi	a3,a3,1
	addi	a4,a4,1
	beq	a5,a2,.L32
.L33:
	lw	a5,12(a1)
	beq	a5,zero,.L50
	mv	a1,a5
	lbu	a5,0(a1)
	mv	a3,a1
	mv	a2,a6
	mv	a4,a0
	bne	a5,zero,.L30
.L31:
	bne	a2,zero,.L33
	lw	a5,8(a1)
	addi	a5,a5,1
	sw	a5,8(a1)
.L25:
	ret
.L50:
	addi	a4,a1,12
.L29:
	lui	a1,%hi(used)
	lw	a2,%lo(used)(a1)
	li	a5,89
	bgt	a2,a5,.L25
	slli	t1,a2,4
	add	a3,a7,t1
	addi	a5,a7,1324
	sb	a6,1324(a3)
	add	t3,a5,t1
	beq	a6,zero,.L38
	addi	a3,t1,1
	addi	a0,a0,1
	add	a5,a5,a3
.L37:
	lbu	a3,0(a0)
	addi	a5,a5,1
	addi	a0,a0,1
	sb	a3,-1(a5)
	bne	a3,zero,.L37
.L38:
	lui	a5,%hi(.LANCHOR1)
	slli	a3,a2,2
	addi	a5,a5,%lo(.LANCHOR1)
	add	a7,a7,t1
	add	a5,a5,a3
	addi	a2,a2,1
	li	a3,1
	sw	a3,1332(a7)
	sw	zero,1336(a7)
	sw	a2,%lo(used)(a1)
	sw	t3,-1332(a5)
	sw	t3,0(a4)
	ret
.L39:
	lui	a7,%hi(.LANCHOR0)
	addi	a7,a7,%lo(.LANCHOR0)
	addi	a4,a7,1200
	li	a5,0
	j	.L26
	.size	count, .-count
	.align	2
	.globl	count_words
	.type	count_words, @function
count_words:
	lbu	a4,0(a0)
	beq	a4,zero,.L63
	addi	sp,sp,-32
	sw	s0,24(sp)
	sw	s1,20(sp)
	sw	ra,28(sp)
	mv	s0,a0
	li	a3,0
	li	s1,25
	j	.L57
.L67:
	sb	a4,-8(a2)
	lbu	a4,1(s0)
	addi	a3,a3,1
	addi	s0,s0,1
	beq	a4,zero,.L66
.L57:
	addi	a5,a4,-97
	addi	a2,a3,16
	andi	a5,a5,0xff
	add	a2,a2,sp
	bleu	a5,s1,.L67
	addi	a5,a3,16
	add	a5,a5,sp
	addi	a0,sp,8
	bne	a3,zero,.L55
	li	a3,0
.L68:
	lbu	a4,1(s0)
	addi	s0,s0,1
	bne	a4,zero,.L57
.L66:
	lw	ra,28(sp)
	lw	s0,24(sp)
	lw	s1,20(sp)
	addi	sp,sp,32
	jr	ra
.L55:
	sb	zero,-8(a5)
	call	count
	li	a3,0
	j	.L68
.L63:
	ret
	.size	count_words, .-count_words
	.align	2
	.globl	comes_before
	.type	comes_before, @function
comes_before:
	lw	a5,8(a0)
	lw	a4,8(a1)
	beq	a5,a4,.L70
	sgt	a0,a5,a4
	ret
.L70:
	lbu	a5,0(a0)
	mv	a4,a1
	bne	a5,zero,.L72
	j	.L77
.L74:
	lbu	a5,0(a0)
	beq	a5,zero,.L78
	mv	a4,a2
.L72:
	lbu	a3,0(a4)
	addi	a0,a0,1
	addi	a2,a4,1
	beq	a5,a3,.L74
.L73:
	slt	a0,a5,a3
	ret
.L78:
	lbu	a3,1(a4)
	slt	a0,a5,a3
	ret
.L77:
	lbu	a3,0(a1)
	j	.L73
	.size	comes_before, .-comes_before
	.align	2
	.globl	sort
	.type	sort, @function
sort:
	li	a5,1
	ble	a1,a5,.L94
	addi	sp,sp,-32
	sw	s0,24(sp)
	li	s0,1073741824
	addi	s0,s0,-1
	add	a5,a1,s0
	slli	a5,a5,2
	add	a5,a0,a5
	lw	t5,0(a5)
	sw	s1,20(sp)
	sw	s2,16(sp)
	sw	ra,28(sp)
	sw	s3,12(sp)
	mv	s2,a1
	li	s1,1
.L89:
	addi	t4,s2,-1
	mv	a7,a0
	li	a2,0
	li	a1,0
	j	.L87
.L99:
	ble	a4,a5,.L83
.L81:
	slli	a5,a1,2
	add	a5,a0,a5
	lw	a4,0(a5)
	sw	t3,0(a5)
	addi	a1,a1,1
	sw	a4,0(a7)
.L83:
	addi	a2,a2,1
	addi	a7,a7,4
	beq	a2,s2,.L98
.L87:
	lw	t3,0(a7)
	beq	a2,t4,.L81
	lw	a4,8(t3)
	lw	a5,8(t5)
	bne	a4,a5,.L99
	lbu	a5,0(t3)
	mv	a4,t3
	mv	a3,t5
	bne	a5,zero,.L84
	j	.L100
.L86:
	lbu	a5,0(a4)
	beq	a5,zero,.L101
	mv	a3,t1
.L84:
	lbu	a6,0(a3)
	addi	a4,a4,1
	addi	t1,a3,1
	beq	a6,a5,.L86
	blt	a5,a6,.L81
.L97:
	addi	a2,a2,1
	addi	a7,a7,4
	bne	a2,s2,.L87
.L98:
	slli	s3,a1,2
	sub	s2,s2,a1
	addi	a1,a1,-1
	add	s3,a0,s3
	call	sort
	ble	s2,s1,.L79
	add	a5,s2,s0
	slli	a5,a5,2
	add	a5,s3,a5
	lw	t5,0(a5)
	mv	a0,s3
	j	.L89
.L101:
	lbu	a6,1(a3)
	bge	a5,a6,.L97
	j	.L81
.L79:
	lw	ra,28(sp)
	lw	s0,24(sp)
	lw	s1,20(sp)
	lw	s2,16(sp)
	lw	s3,12(sp)
	addi	sp,sp,32
	jr	ra
.L100:
	lbu	a6,0(t5)
	bge	a5,a6,.L97
	j	.L81
.L94:
	ret
	.size	sort, .-sort
	.section	.rodata.str1.4
	.align	2
.LC1:
	.string	"%d"
	.align	2
.LC2:
	.string	"%d\n"
	.section	.text.startup,"ax",@progbits
	.align	2
	.globl	main
	.type	main, @function
main:
	addi	sp,sp,-64
	lui	a0,%hi(.LC1)
	addi	a1,sp,4
	addi	a0,a0,%lo(.LC1)
	sw	s5,36(sp)
	sw	ra,60(sp)
	sw	s0,56(sp)
	sw	s1,52(sp)
	sw	s2,48(sp)
	sw	s3,44(sp)
	sw	s4,40(sp)
	sw	s6,32(sp)
	sw	s7,28(sp)
	call	scanf
	lw	a5,4(sp)
	li	s5,0
	addi	a4,a5,-1
	sw	a4,4(sp)
	ble	a5,zero,.L103
	lui	s1,%hi(.LANCHOR0)
	lui	s3,%hi(.LANCHOR0+1200)
	lui	s0,%hi(.LANCHOR1-1332)
	li	s6,8192
	lui	s2,%hi(used)
	addi	s1,s1,%lo(.LANCHOR0)
	addi	s3,s3,%lo(.LANCHOR0+1200)
	addi	s0,s0,%lo(.LANCHOR1-1332)
	li	s7,25
	addi	s6,s6,1781
.L112:
	li	a2,124
	li	a1,0
	mv	a0,s3
	sw	zero,%lo(used)(s2)
	call	memset
	call	make_text
	lbu	a4,0(s1)
	beq	a4,zero,.L104
	mv	s4,s1
	li	a3,0
	j	.L109
.L121:
	sb	a4,-8(a2)
	lbu	a4,1(s4)
	addi	a3,a3,1
	addi	s4,s4,1
	beq	a4,zero,.L104
.L109:
	addi	a5,a4,-97
	addi	a2,a3,16
	andi	a5,a5,0xff
	add	a2,a2,sp
	bleu	a5,s7,.L121
	addi	a5,a3,16
	add	a5,a5,sp
	addi	a0,sp,8
	bne	a3,zero,.L107
	li	a3,0
.L122:
	lbu	a4,1(s4)
	addi	s4,s4,1
	bne	a4,zero,.L109
.L104:
	lw	s4,%lo(used)(s2)
	mv	a0,s0
	mv	a1,s4
	call	sort
	ble	s4,zero,.L110
	slli	a1,s4,2
	mv	a4,s0
	add	a1,s0,a1
.L111:
	lw	a3,0(a4)
	slli	a5,s5,1
	add	a5,a5,s5
	lw	a2,8(a3)
	lbu	a3,1(a3)
	addi	a4,a4,4
	add	a5,a5,a2
	add	a5,a5,a3
	rem	s5,a5,s6
	bne	a1,a4,.L111
.L110:
	lw	a5,4(sp)
	addi	a4,a5,-1
	sw	a4,4(sp)
	bgt	a5,zero,.L112
.L103:
	lui	a0,%hi(.LC2)
	mv	a1,s5
	addi	a0,a0,%lo(.LC2)
	call	printf
	lw	ra,60(sp)
	lw	s0,56(sp)
	lw	s1,52(sp)
	lw	s2,48(sp)
	lw	s3,44(sp)
	lw	s4,40(sp)
	lw	s5,36(sp)
	lw	s6,32(sp)
	lw	s7,28(sp)
	li	a0,0
	addi	sp,sp,64
	jr	ra
.L107:
	sb	zero,-8(a5)
	call	count
	li	a3,0
	j	.L122
	.size	main, .-main
	.globl	seed
	.globl	used
	.globl	text
	.globl	order
	.globl	buckets
	.globl	pool
	.bss
	.align	2
	.set	.LANCHOR0,. + 0
	.set	.LANCHOR1,. + 4096
	.type	text, @object
	.size	text, 1200
text:
	.zero	1200
	.type	buckets, @object
	.size	buckets, 124
buckets:
	.zero	124
	.type	pool, @object
	.size	pool, 1440
pool:
	.zero	1440
	.type	order, @object
	.size	order, 360
order:
	.zero	360
	.section	.sbss,"aw",@nobits
	.align	2
	.type	used, @object
	.size	used, 4
used:
	.zero	4
	.section	.sdata,"aw"
	.align	2
	.type	seed, @object
	.size	seed, 4
seed:
	.word	7
	.ident	"GCC: (12.2.0-14+deb12u1+11+b2) 12.2.0"
